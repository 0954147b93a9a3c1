"""A Monte Carlo strategy analyzer for Suzhou Baofen (苏州包分).

`__init__.pyi` lists the public names. Each is imported when first used, so `import baopen` is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
