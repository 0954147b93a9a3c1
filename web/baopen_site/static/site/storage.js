/** The files of `baopen serve`'s folder, kept in IndexedDB. While that is blocked, they are kept in memory. */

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
const OPENING_MS = 2000; // Safari sometimes never answers a request to open.
const TRIES = 3;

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

/** @returns {Promise<IDBDatabase>} */
async function open(tries = TRIES) {
  const opening = indexedDB.open(DATABASE, VERSION);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore(FILES, { keyPath: "name" }).createIndex("saved", "saved");
  const opened = resultOf(opening);
  const late = new Promise((_, reject) => setTimeout(reject, OPENING_MS, new Error("It does not open.")));
  return Promise.race([opened, late]).catch((error) => {
    opened.then((database) => database.close()).catch(() => {});
    return tries > 1 ? open(tries - 1) : Promise.reject(error);
  });
}

/**
 * Opens the database anew each time, since a phone closes it under a page that sleeps.
 * WebKit freezes a page that is left, and its transaction would block every other page. So that is given up,
 * and begins again if the user comes back.
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore) => Promise<Result>} work
 * @returns {Promise<Result>}
 */
async function inTransaction(mode, work) {
  const database = await open();
  const transaction = database.transaction(FILES, mode, { durability: "strict" });
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const abort = async () => transaction.abort(); // It fails if the transaction has ended already.
  let isGivenUp = false;
  const giveUp = () =>
    abort().then(
      () => (isGivenUp = true),
      () => {},
    );
  addEventListener("pagehide", giveUp);
  const done = work(transaction.objectStore(FILES));
  done.catch(abort).catch(() => {});
  try {
    const [result] = await Promise.all([done, ended]);
    return result;
  } catch (error) {
    if (!isGivenUp) throw error;
  } finally {
    removeEventListener("pagehide", giveUp);
    database.close();
  }
  return inTransaction(mode, work);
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

const canOpen = () => inTransaction("readonly", async () => true).catch(() => false);

/** It goes on trying a database that would not open, and then moves in what was kept in memory. */
class Storage {
  onLasting = () => {};
  /** @type {Promise<Database | Memory>} */
  #files;
  #isTrying = false;
  #hasMoved = false;

  /** @param {boolean} isLasting */
  constructor(isLasting) {
    this.isLasting = isLasting;
    this.#files = Promise.resolve(isLasting ? new Database() : new Memory());
  }

  /** @param {string} folder */
  async hasFilesIn(folder) {
    return (await this.#files).hasFilesIn(folder);
  }

  /**
   * After a move it gives every file, since the database has some from before this visit.
   * @param {number} time
   */
  async changedSince(time) {
    const files = await this.#files;
    const since = this.#hasMoved ? 0 : time;
    this.#hasMoved = false;
    return files.changedSince(since);
  }

  /** @param {number} time */
  async dealsSince(time) {
    const changed = await (await this.#files).changedSince(time);
    return changed.filter(({ name, text }) => text && /^(page|followed|pasted)\//.test(name)).length;
  }

  /**
   * @param {Writes} writes
   * @param {number} seen
   */
  async save(writes, seen) {
    const time = await (await this.#files).save(writes, seen);
    if (!this.isLasting && !this.#isTrying) this.#tryTheDatabase();
    return time;
  }

  async #tryTheDatabase() {
    this.#isTrying = true;
    if (await canOpen())
      await (this.#files = this.#files.then((memory) => this.#moveFrom(memory).catch(() => memory)));
    this.#isTrying = false;
  }

  /** @param {Database | Memory} memory */
  async #moveFrom(memory) {
    const [database, kept] = [new Database(), await memory.changedSince(0)];
    const writes = Object.fromEntries(kept.map(({ name, text }) => [name, text]));
    await database.save(writes, kept.at(-1)?.saved ?? 0);
    this.isLasting = this.#hasMoved = true;
    this.onLasting();
    return database;
  }
}

export const storage = new Storage(await canOpen());
