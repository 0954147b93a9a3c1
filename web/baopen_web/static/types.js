/** The JSON that the server sends; see `shown.py` and `api/`. */

/** @typedef {{value: string, label: string}} Option */
/** @typedef {{card: string, rank: string, pip: string, red: boolean}} Face */
/** @typedef {{groups: string[][], trumps: string[], guessed?: string[]}} Cards */
/** @typedef {Option & {about: string}} Level */
/** @typedef {{label: string, cards: Cards}} Pile */
/** @typedef {{cells: (string | Cards)[], best: boolean, note: string}} Row */
/** @typedef {{title: string, columns: string[], rows: Row[], allRows: Row[], note: string}} TextTable */
/** @typedef {{calls: {seat: number, call: string, words: string}[], turn: number | null, openBids: number[]}} Auction */
/** @typedef {{label: string, value: string, note?: string}} Fact */
/** @typedef {{line?: number, position?: number, found?: string | number}} Place */
/** @typedef {{error: string, place?: Place}} Failure */
/** @typedef {{name: string, problem: string, errors: {decision: string, moves: number}[], canExplore: boolean, seats: number[]}} Reviewed */
/** @typedef {{name: string, text: string, deals: ({words: string} | Failure)[]}} Pasted */

/**
 * @typedef {object} Setup
 * @property {string} lang
 * @property {Option[]} languages
 * @property {Record<string, string>} texts
 * @property {Face[][]} deck
 * @property {Face[]} smallCards
 * @property {number[]} bids
 * @property {number} copies
 * @property {number} handSize
 * @property {number} kittySize
 * @property {number} maxUploadBytes
 * @property {(Option & {pip: string})[]} suits
 * @property {Option[]} seats
 * @property {Level[]} strengths
 * @property {Level[]} levels
 * @property {boolean} hasPhones
 * @property {Option[]} houseRules
 * @property {string} rules
 * @property {Followed} blankDeal
 */

/**
 * @typedef {object} Answer
 * @property {string} headline
 * @property {Cards | null} pick
 * @property {string[]} remarks
 * @property {string[]} details
 * @property {string[]} warnings
 * @property {TextTable[]} tables
 * @property {string[]} footer
 * @property {{trump: string, cards: string[], hand: Cards} | null} choice
 * @property {string | null} call
 * @property {string[]} verdicts On the user's own bury.
 */

/**
 * @typedef {object} Trick
 * @property {number} number
 * @property {{seat: number, cards: Cards, mark: string}[]} plays
 * @property {number} winning
 * @property {number | null} winner
 * @property {string} failure
 * @property {string} outcome
 */

/**
 * @typedef {object} Position
 * @property {"call" | "bury" | "play" | "finished"} stage
 * @property {number | null} turn
 * @property {number | null} declarer
 * @property {string[]} seats
 * @property {string[]} names
 * @property {number[]} cardsLeft
 * @property {string} rules
 * @property {string | null} trump
 * @property {number | null} bid
 * @property {Fact[]} points
 * @property {Auction} auction
 * @property {Cards} hand
 * @property {Cards} places
 * @property {Record<string, Cards>} handByTrump
 * @property {Cards | null} kitty
 * @property {Trick | null} trick
 * @property {{seat: number, cards: string[]}[]} log Every play so far.
 * @property {TextTable | null} counter
 * @property {Pile | null} bury
 * @property {Cards[]} [open] All four hands, in a puzzle or a finished deal.
 */

/**
 * @typedef {object} Ending
 * @property {string} headline
 * @property {string[]} remarks
 * @property {number} account
 * @property {string | null} lastTrick
 * @property {Pile[]} piles
 * @property {Pile[]} hands
 * @property {[string, string][]} scoring
 */

/** @typedef {Ending & {decisions: Option[], number: string | null, share: Record<string, string>}} PlayedEnding */

/**
 * @typedef {object} AgainstBots
 * @property {string} id
 * @property {number} revision
 * @property {string} title
 * @property {string} bots
 * @property {string[]} accounts
 * @property {boolean} counts It is still compared with the bot's play.
 * @property {boolean} isReplay
 * @property {string | null} forced
 * @property {boolean} canUndo
 * @property {PlayedEnding | null} ending
 */

/** @typedef {Position & AgainstBots} Played */

/**
 * @typedef {object} Followed
 * @property {string} id
 * @property {number} revision It is 0 until the deal is stored.
 * @property {"hand" | "first_bidder" | "call" | "kitty" | "declaration" | "play" | null} wanted
 * @property {string} prompt
 * @property {"call" | "bury" | "play" | null} asks
 * @property {Cards} held
 * @property {string[]} picked
 * @property {number | null} due
 * @property {Record<string, number>} offered
 * @property {Option[]} failures
 * @property {Position | null} position
 * @property {Ending | null} ending
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {number[]} winners The seats that may have won a trick that an x decides, until the user says which did.
 * @property {string[]} names Those that the user has given.
 * @property {boolean} canReview
 * @property {boolean} isGuest It came from a link, and does not count until the user claims it.
 * @property {Record<string, string>} link
 * @property {string[]} remarks
 * @property {(Failure & {entry: number, suspects?: Suspect[]}) | null} refused
 */

/** @typedef {{label: string, move: number | null, card: string, likely: string}} Suspect */
/** @typedef {{names: string[], rows: {id: string, words: string, accounts: string[]}[], totals: string[], summary: string}} Evening */

/**
 * @typedef {object} PastRow
 * @property {string} id
 * @property {string} identity
 * @property {number} started
 * @property {string} words
 * @property {string} standing
 * @property {string} cards
 * @property {string} [contract]
 * @property {string | null} [account]
 * @property {boolean} [canReview]
 * @property {boolean} [canClaim]
 * @property {number} [count]
 */

/**
 * @typedef {object} Past
 * @property {PastRow[]} deals
 * @property {PastRow[]} followed
 * @property {PastRow[]} pasted
 * @property {string} versus
 * @property {TextTable[]} tables
 * @property {{value: string | null, words: string}} level
 * @property {{loss: number, recent: {mean: number, low: number, high: number} | null}[]} trend
 * @property {number} inTotals
 * @property {string[]} unreviewed
 * @property {string[]} unreviewedFollowed
 * @property {string[]} lackingGap Reviewed deals that count toward the level once they are reviewed again.
 * @property {number} lastDeleted How many deals an undo would bring back.
 * @property {string[]} problems
 */

/** @typedef {{value: string, label?: string, standing: string}} Topic */

/**
 * @typedef {object} Question
 * @property {string} [none] Says that there is no question left, in place of all the rest.
 * @property {Record<string, string>} link
 * @property {string} asking Only the first answer with this name counts.
 * @property {string} title
 * @property {string} task
 * @property {Position} position
 */

/**
 * @typedef {object} Marked
 * @property {boolean | null} isRight It is null while a puzzle goes on.
 * @property {string} verdict
 * @property {string[]} remarks
 * @property {Answer | null} advice
 * @property {Position[]} steps
 * @property {TextTable[]} tables
 */

/**
 * @typedef {object} Explored
 * @property {number} start
 * @property {Position} position
 * @property {string} score
 * @property {string | null} played The deal's own next play, while the line has not left it.
 * @property {(Option & {score: string, isBest: boolean})[]} choices
 */

/**
 * A part of the page fills `main` from the values in the address. `signal` aborts when the user moves on.
 * @typedef {(main: HTMLElement, values: Record<string, string>, signal: AbortSignal) => Promise<void>} Part
 */

export {};
