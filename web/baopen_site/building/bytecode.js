/** `node bytecode.js PYODIDE FOLDER` compiles the folder's modules with Pyodide's own Python. */

import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [runtime, root] = argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`).href);
// This leaves out the columns that a traceback would underline, which compress badly.
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.FS.mkdir("/modules");
python.mountNodeFS("/modules", root);
python.runPython(`
from compileall import compile_dir
from py_compile import PycInvalidationMode

mode = PycInvalidationMode.UNCHECKED_HASH
assert compile_dir("/modules", quiet=1, legacy=True, optimize=2, stripdir="/modules", invalidation_mode=mode)
`);
