"""Players that follow a few rules which a person could follow too, such as `learned-tips`."""
