/** How requests reach their handlers: over HTTP. The static site has a file of its own in place of this. */

/**
 * A POST if there is a body.
 * @param {string} path
 * @param {string} lang It is empty until the user chooses one.
 * @param {AbortSignal | null} signal
 * @param {object} [body]
 */
export function send(path, lang, signal, body) {
  const sent = body && { method: "POST", body: JSON.stringify(body) };
  return fetch(`${path}?${new URLSearchParams({ lang })}`, { signal, ...sent });
}

/**
 * Why a request is slow, if the server is compiling.
 * @param {string} lang
 * @returns {Promise<string>}
 */
export const whatIsAwaited = (lang) =>
  send("api/status", lang, null)
    .then(async (response) => (await response.json()).wait ?? "")
    .catch(() => "");
