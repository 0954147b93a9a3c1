/** The JSON that the server sends; see `shown/` and `api/`. */

/** @typedef {{value: string, label: string}} Option */
/** @typedef {{card: string, rank: string, pip: string, red: boolean}} Face */
/** @typedef {{groups: string[][], trumps: string[]}} Cards */
/** @typedef {{label: string, cards: Cards}} Pile */
/** @typedef {{cells: (string | Cards)[], best: boolean, note: string}} Row */
/** @typedef {{title: string, columns: string[], rows: Row[], allRows: Row[], note: string}} Table */
/** @typedef {{calls: {seat: number, words: string}[], turn: number | null, openBids: number[]}} Auction */
/** @typedef {{plays: {seat: number, cards: Cards}[], winner: number | null, note: string}} Trick */
/** @typedef {{hand: string[], kitty: string[], auction: Auction, lack: string}} Question */
/** @typedef {{label: string, value: string, note?: string}} Fact */
/** @typedef {{name: string, problem: string}} Reviewed */

/**
 * @typedef {object} Setup
 * @property {string} lang
 * @property {Option[]} languages
 * @property {Record<string, string>} texts
 * @property {Face[][]} deck
 * @property {number} copies
 * @property {number} handSize
 * @property {number} kittySize
 * @property {number} maxUploadBytes
 * @property {(Option & {pip: string})[]} suits
 * @property {Option[]} seats
 * @property {Option[]} strengths
 * @property {Option[]} houseRules
 * @property {string} rules
 */

/**
 * @typedef {object} Answer
 * @property {string} headline
 * @property {Cards | null} pick
 * @property {string[]} remarks
 * @property {Pile[]} hands
 * @property {string[]} warnings
 * @property {Table[]} tables
 * @property {string[]} footer
 * @property {{trump: string, cards: string[], hand: Cards} | null} choice
 */

/**
 * @typedef {object} Ending
 * @property {string} headline
 * @property {string[]} remarks
 * @property {Pile[]} piles
 * @property {Pile[]} hands
 * @property {[string, string][]} scoring
 * @property {Option[]} decisions
 * @property {Record<string, string>} share
 */

/**
 * @typedef {object} Deal
 * @property {string} id
 * @property {number} revision
 * @property {string} title
 * @property {"call" | "bury" | "play" | "finished"} stage
 * @property {number | null} turn
 * @property {string[]} seats
 * @property {string[]} accounts
 * @property {string | null} trump
 * @property {number | null} bid
 * @property {Fact[]} points
 * @property {Auction} auction
 * @property {Cards} hand
 * @property {Record<string, Cards>} handByTrump
 * @property {Cards | null} kitty
 * @property {string | null} forced
 * @property {Trick | null} trick
 * @property {Trick | null} lastTrick
 * @property {Table | null} counter
 * @property {Pile | null} bury
 * @property {boolean} canUndo
 * @property {Ending | null} ending
 */

/** @typedef {{id: string, started: number, words: string, account: string | null}} Entry */
/** @typedef {{deals: Entry[], versus: string, tables: Table[], unreviewed: string[], problems: string[]}} Past */

/**
 * A part of the page fills `main` from the values in the address. `signal` aborts when the user moves on.
 * @typedef {(main: HTMLElement, values: Record<string, string>, signal: AbortSignal) => Promise<void>} Part
 */

export {};
