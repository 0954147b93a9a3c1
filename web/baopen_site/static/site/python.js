/** Downloading and starting Python, with baopen and its kernels. */

import { build } from "./build.js";

/** @typedef {(progress: number, isStalled: boolean) => unknown} OnProgress */

const ROOT = new URL("../../", import.meta.url);
const RETRY_MS = 2000;
const DOWNLOAD_SHARE = 0.8; // of the progress bar
const USE_KERNELS = `
from pathlib import Path
from baopen.compiler.prebuilt import use_library
use_library(Path("kernels.so").absolute())`;

/**
 * Each part is compressed already, since not every host would do that.
 * @param {OnProgress} onProgress
 */
async function downloadParts(onProgress) {
  const parts = Object.entries(build.parts);
  const total = parts.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  let received = 0;

  /** @param {{path: string, bytes: number}} part */
  async function download({ path, bytes }) {
    for (;;) {
      const pieces = [];
      let size = 0;
      try {
        const response = await fetch(new URL(path, ROOT));
        const reader = response.ok ? response.body?.getReader() : null;
        for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
          pieces.push(piece.value);
          size += piece.value.length;
          received += piece.value.length;
          onProgress((DOWNLOAD_SHARE * received) / total, false);
        }
      } catch (error) {
        console.warn(error);
      }
      if (size === bytes) return new Blob(pieces).stream().pipeThrough(new DecompressionStream("gzip"));
      received -= size;
      onProgress((DOWNLOAD_SHARE * received) / total, true);
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }

  const contents = parts.map(async ([name, part]) => [
    name,
    await new Response(await download(part)).arrayBuffer(),
  ]);
  return Object.fromEntries(await Promise.all(contents));
}

/** @param {ArrayBuffer} code */
async function importCode(code) {
  const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  return import(address).finally(() => URL.revokeObjectURL(address));
}

/**
 * @param {OnProgress} onProgress
 * @returns {Promise<{runPython: (code: string) => any}>}
 */
export async function startPython(onProgress) {
  const parts = await downloadParts(onProgress);
  const python = await startPyodide(parts);
  onProgress((1 + DOWNLOAD_SHARE) / 2, false);
  for (const name of ["libraries.zip", "baopen.zip"]) python.unpackArchive(parts[name], "zip");
  python.runPython(USE_KERNELS);
  return python;
}

/**
 * Pyodide fetches its files by name, and only logs a failure to start its WebAssembly.
 * @param {Record<string, ArrayBuffer>} parts
 */
async function startPyodide(parts) {
  const [{ fetch }, { instantiateStreaming }] = [globalThis, WebAssembly];
  const headers = { "content-type": "application/wasm" };
  globalThis.fetch = async (address) =>
    new Response(parts[String(address).split("/").pop() ?? ""], { headers });
  const failed = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) => {
      const started = instantiateStreaming(...given);
      started.catch(reject);
      return started;
    };
  });
  const { loadPyodide } = await importCode(parts["pyodide.mjs"]);
  const loaded = loadPyodide({
    indexURL: ROOT.href,
    lockFileContents: new TextDecoder().decode(parts["pyodide-lock.json"]),
    createPyodideModule: (await importCode(parts["pyodide.asm.mjs"])).default,
    env: { PYTHONOPTIMIZE: "2" }, // as its modules were compiled
  });
  return Promise.race([loaded, failed]).finally(() => {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}
