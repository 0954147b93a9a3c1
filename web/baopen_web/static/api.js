/** Requests to the server. Each failure is an error whose message is for the user. */

import { showWait } from "./notices.js";
import { say, setup } from "./setup.js";

const SLOW_MS = 1000;
const CONFLICT = 409;

export class Refusal extends Error {}

/** The request was made for a position that the deal has left. */
export class MovedOn extends Refusal {}

/**
 * A POST if there is a body.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export function request(path, signal, body) {
  return exchange(path, signal, body, (response) => response.json());
}

/**
 * Long work, which the server drops when `signal` aborts.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {object} body
 * @param {HTMLProgressElement} bar
 * @returns {Promise<any>}
 */
export function job(path, signal, body, bar) {
  return exchange(path, signal, body, async (response) => {
    for await (const { result, error, progress } of linesOf(response)) {
      if (result) return result;
      if (error) throw new Refusal(error);
      if (progress) bar.value = progress;
    }
    throw new Error();
  });
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {object | undefined} body
 * @param {(response: Response) => Promise<any>} read
 */
async function exchange(path, signal, body, read) {
  const stopWatching = watchForCompiling();
  try {
    const sent = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`api/${path}?lang=${setup.lang}`, { signal, ...sent });
    if (!response.ok) throw await refusalOf(response);
    const content = await read(response);
    signal.throwIfAborted();
    return content;
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof Refusal ? error : new Error(say("web.lost"));
  } finally {
    stopWatching();
  }
}

/** @param {Response} response */
async function refusalOf(response) {
  const isJson = response.headers.get("content-type") === "application/json";
  const words = isJson ? (await response.json()).error : await response.text();
  return response.status === CONFLICT ? new MovedOn(words) : new Refusal(words);
}

/** @param {Response} response */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** While a request is slow, shows what the server is compiling, if anything. Returns how to stop. */
function watchForCompiling() {
  let watching = true;
  const timer = setInterval(async () => {
    const status = await fetch(`api/status?lang=${setup.lang}`).then(
      (response) => (response.ok ? response.json() : null),
      () => null,
    );
    if (watching) showWait(status?.wait ?? "");
  }, SLOW_MS);
  return () => {
    watching = false;
    clearInterval(timer);
    showWait("");
  };
}
