/** All traffic with the handlers. A request that gets no answer is sent again until it does. */

import { chosenLanguage } from "./preferences.js";
import { send, whatIsAwaited } from "./transport.js";

/** @import {Failure, Place} from "./types.js" */

const PATIENCE_MS = 1000;
const NOT_FOUND = 404;
const CONFLICT = 409;

/** Its message is for the user. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor({ error, place }) {
    super(error);
    /** @type {Place | undefined} */
    this.place = place;
  }
}

/** The request was made for a position that the deal has left. */
export class MovedOn extends Refusal {}

/** This device has no such deal. */
export class NotHere extends Refusal {}

/** The page sets these, to hear that the server is lost or found, and what it is busy compiling. */
export const connection = {
  onLost: (/** @type {boolean} */ _isLost) => {},
  onWait: (/** @type {string} */ _words) => {},
};

/**
 * A POST if there is a body.
 * @param {string} path
 * @param {AbortSignal | null} signal
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export function request(path, signal, body) {
  return exchange(`api/${path}`, signal, body, (response) => response.json());
}

/**
 * Long work, which the server drops when `signal` aborts.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {object} body
 * @param {HTMLProgressElement} bar
 * @param {(draft: any) => void} [onDraft] Is given the result so far.
 * @returns {Promise<any>}
 */
export function job(path, signal, body, bar, onDraft) {
  return exchange(`api/${path}`, signal, body, async (response) => {
    for await (const line of linesOf(response)) {
      if (line.result) return line.result;
      if (line.error) throw new Refusal(line);
      if (line.draft && !signal.aborted) onDraft?.(line.draft);
      if (line.progress) bar.value = line.progress;
    }
    throw new Error("The answer broke off.");
  });
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export const pageOf = (path, signal) => exchange(path, signal, undefined, (response) => response.text());

/**
 * A document for saving.
 * @param {string} path
 * @returns {Promise<File>}
 */
export const fileOf = (path) =>
  exchange(path, null, undefined, async (response) => {
    const [, name] = response.headers.get("content-disposition")?.split('"') ?? [];
    const content = await response.blob();
    return new File([content], name, { type: content.type });
  });

/**
 * @param {string} path
 * @param {AbortSignal | null} signal
 * @param {object | undefined} body
 * @param {(response: Response) => Promise<any>} read
 */
async function exchange(path, signal, body, read) {
  const stopWatching = watchForCompiling();
  try {
    while (!signal?.aborted) {
      try {
        const response = await send(path, chosenLanguage(), signal, body);
        connection.onLost(false);
        if (!response.ok) throw await refusalOf(response);
        const content = await read(response);
        if (!signal?.aborted) return content;
      } catch (error) {
        if (signal?.aborted) break;
        if (error instanceof Refusal) throw error;
        connection.onLost(true);
        await new Promise((wake) => setTimeout(wake, PATIENCE_MS));
      }
    }
    throw new DOMException("The user has moved on.", "AbortError");
  } finally {
    stopWatching();
  }
}

/** @param {Response} response */
async function refusalOf(response) {
  const isJson = response.headers.get("content-type") === "application/json";
  const failure = isJson ? await response.json() : { error: await response.text() };
  if (response.status === NOT_FOUND) return new NotHere(failure);
  return response.status === CONFLICT ? new MovedOn(failure) : new Refusal(failure);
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

/** While a request is slow, asks what the server is compiling, if anything. Returns how to stop. */
function watchForCompiling() {
  let watching = true;
  const look = async () => {
    const words = await whatIsAwaited(chosenLanguage());
    if (!watching) return;
    connection.onWait(words);
    timer = setTimeout(look, PATIENCE_MS);
  };
  let timer = setTimeout(look, PATIENCE_MS);
  return () => {
    watching = false;
    clearTimeout(timer);
    connection.onWait("");
  };
}
