// A cookie, since the studio's port changes from start to start, and localStorage belongs to one port.
const YEAR = 365 * 24 * 60 * 60;

export const preferred = (name) => document.cookie.match(new RegExp(`(?:^|; )unrender-${name}=(\\w+)`))?.[1];

export function prefer(name, value) {
  document.cookie = `unrender-${name}=${value}; path=/; max-age=${YEAR}; samesite=strict`;
}
