/** The worker: it starts Python, and passes messages to and from `baopen_site.worker`. */

import { build } from "./build.js";
import { Outdated, startPython } from "./python.js";

/** @import {News} from "./engine.js" */

// Imports make many objects, and no garbage.
const IMPORT_WORKER = `
import gc
gc.disable()
from baopen_site.worker import Worker
gc.freeze()
gc.enable()
Worker`;

/** @param {News} news */
const tell = (news) => postMessage(news);

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  const isMemory = /memory|allocat/i.test(String(error));
  const failure = isMemory ? "web.out_of_memory" : "site.cannot_run";
  tell({ failure: error instanceof Outdated ? "site.outdated" : failure });
}

/** @param {string} address */
function isRevoked(address) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

async function serve() {
  let untilNext = "";
  // A browser that hides such addresses from workers would seem always to have a message waiting.
  const canLookUp = !isRevoked(URL.createObjectURL(new Blob()));
  const python = await startPython((progress, isStalled) => tell({ loading: { progress, isStalled } }));
  const worker = python.runPython(IMPORT_WORKER)(
    build.deals ?? undefined,
    (/** @type {string} */ reply) => tell({ reply }),
    () => canLookUp && isRevoked(untilNext),
  );
  onmessage = ({ data }) => {
    untilNext = data.untilNext;
    try {
      worker.receive(data.message);
      worker.work();
    } catch (error) {
      fail(error);
    }
  };
  tell({ isReady: true });
}

// Pyodide starts some steps without awaiting them, and would wait for ever if one failed.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  fail(event.reason);
});
serve().catch(fail);
