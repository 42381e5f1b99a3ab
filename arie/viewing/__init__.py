"""Records for the eye: coloured text for a terminal, or one self-contained web page."""

from arie.viewing.comparing import compare_views, views_of
from arie.viewing.page import as_page
from arie.viewing.terminal import as_terminal_text
from arie.viewing.views import View, view_of

__all__ = ["View", "as_page", "as_terminal_text", "compare_views", "view_of", "views_of"]
