/** The worker: it starts Python, and passes messages to and from `baopen_site.worker`. */

import { build } from "./build.js";
import { Outdated, startPython } from "./python.js";

/** @import {News} from "./engine.js" */

/** @param {News} news */
const tell = (news) => postMessage(news);

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  const isMemory = /memory|allocat/i.test(String(error));
  const failure = isMemory ? "web.out_of_memory" : "site.cannot_run";
  tell({ failure: error instanceof Outdated ? "site.outdated" : failure });
}

const request = new XMLHttpRequest(); // A new one for each look would pile up as garbage.

/** @param {string} address */
function isRevoked(address) {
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
  const worker = python.runPython("Worker")(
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
