"""A figure that a notebook can show. Importing this needs matplotlib."""

import io

from matplotlib.figure import Figure


class NotebookFigure(Figure):
    """A plain figure shows only after pyplot has been set up, which our pictures do without."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()
