/** How requests reach their handlers on the static site: a worker runs them, and the browser keeps the deals. */

import { earlyAnswer, rememberAnswer } from "./site/early_answers.js";
import { engine, EngineFailure } from "./site/engine.js";
import { prebuiltSetup } from "./site/prebuilt.js";
import { Conflict, storage } from "./site/storage.js";

/** @import {Reply} from "./site/engine.js" */
/** @import {Setup} from "./types.js" */

const JSON_HEADERS = { "content-type": "application/json" };
const FAILED = 500;

/**
 * Answers as a server would.
 * @param {string} path
 * @param {string} lang It is empty until the user chooses one.
 * @param {AbortSignal | null} signal
 * @param {object} [body]
 * @returns {Promise<Response>}
 */
export async function send(path, lang, signal, body) {
  const setup = await prebuiltSetup(lang);
  const known = path === "api/setup" ? setup : !body && !engine.isReady && (await earlyAnswer(path, setup));
  if (known) return new Response(JSON.stringify(known), { headers: JSON_HEADERS });

  const replies = storedReplies(path, setup, signal, body);
  const first = /** @type {Reply} */ ((await replies.next()).value);
  rememberAnswer(path, setup, first);
  const encoder = new TextEncoder();
  const content = new ReadableStream({
    async start(stream) {
      stream.enqueue(encoder.encode(first.content));
      for await (const reply of replies) stream.enqueue(encoder.encode(reply.content));
      stream.close();
    },
  });
  return new Response(content, first);
}

/** The engine's progress has a notice of its own. */
export const whatIsAwaited = async (/** @type {string} */ _lang) => "";

/**
 * Gives each reply once its writes are stored. If another tab changed the same deal first, asks again.
 * @param {string} path
 * @param {Setup} setup
 * @param {AbortSignal | null} signal
 * @param {object} [body]
 * @returns {AsyncGenerator<Omit<Reply, "number" | "writes">, void>}
 */
async function* storedReplies(path, setup, signal, body) {
  try {
    await engine.started();
    const files = await storage.changedSince(engine.filesUpTo);
    let seen = files.at(-1)?.saved ?? engine.filesUpTo;
    for await (const reply of engine.ask({ path, lang: setup.lang, body, files }, signal)) {
      if (Object.keys(reply.writes).length) seen = await storage.save(reply.writes, seen);
      yield reply;
    }
  } catch (error) {
    if (error instanceof Conflict) return yield* storedReplies(path, setup, signal, body);
    const content = `${JSON.stringify({ error: wordsFor(error, setup) })}\n`;
    yield { status: FAILED, headers: JSON_HEADERS, content, isLast: true };
  }
}

/**
 * @param {unknown} error
 * @param {Setup} setup
 */
function wordsFor(error, { texts }) {
  if (error instanceof EngineFailure) return texts[error.key];
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return isFull
    ? texts["site.storage_full"]
    : texts["site.storage_failed"].replace("{reason}", String(error));
}
