"""What is learned: rules and fields, how they read a page, and the file that holds them."""
