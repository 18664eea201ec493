"""Everything that unrender raises or warns of. Lower libraries' errors are translated at the edge."""


class UnrenderError(Exception):
    """The base of all errors. The message names the file, the field and the way out."""


class PageError(UnrenderError):
    """A page cannot be read: it is missing, empty, binary or too large."""


class ExampleError(UnrenderError):
    """An example is malformed, or shows a value that its page does not."""


class TemplateError(UnrenderError):
    """A template file is malformed, or no template can be made from the pages."""


class OutputError(UnrenderError):
    """Results cannot be written where or as they were asked for."""


class WorkerError(UnrenderError):
    """Worker processes cannot be started, or a cluster cannot be reached."""


class CrawlError(UnrenderError):
    """A site cannot be fetched."""


class QueryError(UnrenderError):
    """A query is malformed, or asks for what the records cannot answer."""


class MisfitWarning(UserWarning):
    """A page is not of the kind that the template was learned on."""


class SkippedPageWarning(UserWarning):
    """One page among many cannot be read. The others go on."""


class CrawlWarning(UserWarning):
    """A crawl's result is not all that there is: a limit has cut it short, or the site has other series."""


class AmbiguityWarning(UserWarning):
    """The examples leave two readings of a field open, and the pages tell them apart."""


class DataWarning(UserWarning):
    """Some values could not be typed or compared, so a result says less than the records do."""
