"""An installation as an earlier version left it, which every later version must open whole."""
