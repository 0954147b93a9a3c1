/** The files of `baopen serve`'s folder, kept in IndexedDB. Where that is blocked, they are kept in memory. */

/**
 * @typedef {object} StoredFile
 * @property {string} name
 * @property {string | null} text It is null once the file is removed.
 * @property {number} saved In milliseconds, and later with every change.
 */
/** @typedef {Record<string, string | null>} Writes */

const DATABASE = "baopen";
const VERSION = 1;
const FILES = "files";

/** A file has changed since the request that writes it was made. */
export class Conflict extends Error {}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Opens the database anew each time, since a phone closes it under a page that sleeps.
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore) => Promise<Result>} work
 */
async function inTransaction(mode, work) {
  const opening = indexedDB.open(DATABASE, VERSION);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore(FILES, { keyPath: "name" }).createIndex("saved", "saved");
  const database = await resultOf(opening);
  const transaction = database.transaction(FILES, mode, { durability: "strict" });
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const done = work(transaction.objectStore(FILES));
  done.catch(() => transaction.abort()).catch(() => {}); // It may have ended already.
  const [result] = await Promise.all([done, ended]).finally(() => database.close());
  return result;
}

/**
 * @param {Writes} writes
 * @param {number} seen
 * @param {StoredFile[]} changed What was saved after `seen`, the oldest first.
 * @returns {StoredFile[]}
 */
function filesToSave(writes, seen, changed) {
  if (changed.some(({ name }) => name in writes)) throw new Conflict();
  const saved = Math.max(Date.now(), (changed.at(-1)?.saved ?? seen) + 1);
  return Object.entries(writes).map(([name, text]) => ({ name, text, saved }));
}

/**
 * @param {IDBObjectStore} files
 * @param {number} time
 * @returns {Promise<StoredFile[]>}
 */
const savedAfter = (files, time) => resultOf(files.index("saved").getAll(IDBKeyRange.lowerBound(time, true)));

class Database {
  isLasting = true;
  #hasAskedToPersist = false;

  /** @param {string} folder */
  async hasFilesIn(folder) {
    const names = IDBKeyRange.bound(folder, `${folder}\uffff`);
    return (await inTransaction("readonly", (files) => resultOf(files.count(names)))) > 0;
  }

  /** @param {number} time */
  changedSince(time) {
    return inTransaction("readonly", (files) => savedAfter(files, time));
  }

  /**
   * Saves all or nothing, and gives the time.
   * @param {Writes} writes
   * @param {number} seen The time of the last change that the writer knew.
   */
  async save(writes, seen) {
    const time = await inTransaction("readwrite", async (files) => {
      const written = filesToSave(writes, seen, await savedAfter(files, seen));
      for (const file of written) files.put(file);
      return written[0].saved;
    });
    if (!this.#hasAskedToPersist) navigator.storage?.persist?.();
    this.#hasAskedToPersist = true;
    return time;
  }
}

class Memory {
  isLasting = false;
  /** @type {StoredFile[]} */
  #files = [];

  /** @param {string} folder */
  async hasFilesIn(folder) {
    return this.#files.some(({ name }) => name.startsWith(folder));
  }

  /** @param {number} time */
  async changedSince(time) {
    return this.#savedAfter(time);
  }

  /**
   * @param {Writes} writes
   * @param {number} seen
   */
  async save(writes, seen) {
    const written = filesToSave(writes, seen, this.#savedAfter(seen));
    this.#files = [...this.#files.filter(({ name }) => !(name in writes)), ...written];
    return written[0].saved;
  }

  /** @param {number} time */
  #savedAfter(time) {
    return this.#files.filter(({ saved }) => saved > time);
  }
}

export const storage = await inTransaction("readonly", async () => new Database()).catch(() => new Memory());
