"""The icon for a home screen: two cards on the felt."""

from io import BytesIO

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

FELT = "#0e382e"
CARDS = (("♥", "#c62828", 14, -0.11), ("♠", "#1c1c1c", -10, 0.1))  # each one's pip, colour, tilt and place


def icon(pixels: int) -> bytes:
    """A PNG. The cards keep clear of the corners, which a phone may cut."""
    figure = Figure(figsize=(1, 1), dpi=pixels, facecolor=FELT)
    for pip, colour, tilt, place in CARDS:
        laid = Affine2D().rotate_deg(tilt).translate(0.5 + place, 0.5) + figure.transFigure
        card = FancyBboxPatch((-0.13, -0.2), 0.26, 0.4, "round,pad=0.04", fc="white", ec=FELT, lw=0.8)
        shape = TextPath((0, 0), pip, size=0.3)
        box = shape.get_extents()
        centred = shape.transformed(Affine2D().translate(-box.x0 - box.width / 2, -box.y0 - box.height / 2))
        for patch in card, PathPatch(centred, fc=colour, lw=0):
            patch.set_transform(laid)
            figure.add_artist(patch)
    figure.savefig(picture := BytesIO(), format="png", metadata={"Software": None})
    return picture.getvalue()
