from typing import Annotated, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.structs import layout_of


class Alias(Generic[TypeVar("Element")]):
    """Stands for the `NDArray` of numpy 2.5, which holds its element type directly."""


def test_a_field_has_its_element_type_however_numpy_spells_an_array():
    class Declared:
        size: int
        nested: Annotated[NDArray[np.int16], (4,)]
        direct: Annotated[Alias[np.int8], (2, 3)]

    fields = [("size", np.int64), ("nested", np.int16, (4,)), ("direct", np.int8, (2, 3))]
    assert layout_of(Declared) == np.dtype(fields, align=True)
