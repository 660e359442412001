// What the server sends. Each part names the Python module that makes it.

/** The way to a value in a draft: keys, ids and positions. */
export type Place = (string | number)[];
export type Value = string | number | boolean | number[] | null;
export type Table = "characters" | "cards" | "series" | "tokens";
export type Section = Table | "game" | "play";
export type Measurer = "expert" | "greedy";

/** The keys of a power, a face, a series or a card. */
export interface Printed {
  name?: string;
  kind?: string;
  pattern?: string;
  needs?: string;
  faces?: number[];
  does?: string;
  [key: string]: Value | undefined;
}
export interface Thing {
  name: string;
}
export interface Character extends Thing {
  series: Record<string, Printed>;
  approximate?: string;
}

/** editing/draft.py */
export interface Draft {
  assumed?: boolean;
  name?: string;
  characters: Record<string, Character>;
  cards: Record<string, Thing & Printed>;
  series: Record<string, Thing & Printed>;
  tokens: Record<string, Thing>;
}
export interface Mistake {
  place: Place;
  path: string;
  message: string;
  offset: number | null;
  isStray: boolean;
}

/** editing/outline.py */
export interface Outline {
  file: string | null;
  draft: Draft;
  saved: Draft;
  isEdited: boolean;
  canUndo: boolean;
  canRedo: boolean;
  isChangedElsewhere: boolean;
  unreadable: string | null;
  mistakes: Mistake[];
  meanings: { place: Place; steps: string[] }[];
  oddities: string[];
  odds: Record<string, number>;
}

/** measuring/figures.py */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}
export interface Difference extends Estimate {
  isSure: boolean;
}
export interface Row<Subject = string> extends Estimate {
  subject: Subject;
  change?: Difference | null;
  verdict?: "too strong" | "too weak" | "balanced" | "undecided" | null;
}
export interface Figures {
  players: number;
  games: number;
  isSample: boolean;
  margin: number;
  learningMargin: number;
  fairShare: number;
  tolerance: number;
  characters: Row[];
  seats: Row<number>[];
  matchups: Row<[string, string]>[];
  cards: Row[];
  turns: Row;
  lengths: [number, number][];
  timeouts: number;
}

/** measuring/gauge.py */
export interface Progress {
  stage: "stale" | "mistakes" | "failed" | "greedy" | "stand-in" | "final";
  reason?: string;
  learnt?: number;
  isSharp?: boolean;
}
export interface Price {
  place: Place;
  gains: (Difference & { subject: string })[];
}

/** playing/sight.py */
export interface Seat {
  name: string;
  bot: string | null;
  isInGame: boolean;
  life: number;
  startLife: number;
  mana: number;
  tokens: [string, number][];
  held: number;
  standing: number[];
  power: Printed & { cost: number };
  defence: Printed[];
  talents: Record<string, string>;
  board: (Thing & Printed)[];
  face: number | null;
  dice: number[] | null;
}
export interface Cup {
  dice: number[];
  rollsLeft: number;
  wilds: number;
  metAsRolled: number[];
}
export interface Question {
  decision: "power" | "aim" | "extra aim" | "card" | "victim" | "shield" | "option";
  legal: number[];
  cup?: Cup;
  damage?: number;
  option?: string;
}
export interface Game {
  step: number;
  person: number;
  isOfEditedRules: boolean;
  seats: Seat[];
  cards: (Thing & Printed)[];
  hand: number[];
  deck: number;
  pool: number;
  turns: number;
  attacker: number | null;
  defender: number | null;
  question: Question | null;
  winner: number | null;
  log: string[][];
  advice?: { answer: number; rerolled: number[]; chance: number; low: number; high: number };
  loggedIn?: string;
}

/** errands.py */
export type Errand<Result> =
  | { stage: "running"; done: number; title: string }
  | { stage: "failed"; reason: string }
  | { stage: "done"; result: Result };
export interface Knob {
  path: string;
  table: Table | "game";
  owner: string;
  name: string;
  value: number;
  min: number;
  max: number;
  isUsual: boolean;
}
export interface Proposal {
  changes: { name: string; before: number; after: number }[];
  outcome: string;
}

/** bulletin.py */
export interface Parts {
  document: Outline;
  settings: { players: number; bot: Measurer };
  progress: Progress;
  figures?: Figures;
  prices?: Price[];
  game?: Game | null;
  balancing?: Errand<{ findings: string[]; proposals: Proposal[] }> | null;
  /** Whether the result of each errand is of other rules than the draft's. */
  outdated: { balancing: boolean; reporting: boolean };
  reporting?: Errand<{ answer: string; folder: string }> | null;
}
export interface News {
  serial: number;
  parts: Partial<Parts>;
}

/** routes.py */
export interface Reference {
  language: string;
  phrases: Record<string, string>;
  bots: string[];
  kindsWithout: Record<"amount" | "cost", string[]>;
  recipes: { table: Table | "game"; meaning: string; line: string }[];
}
export interface Completions {
  begun: string;
  words: { word: string; meaning: string }[];
}

// The page's own.

export interface View {
  selector: string;
  // biome-ignore lint/suspicious/noExplicitAny: attributes, properties and handlers of any element
  attributes: Record<string, any>;
  children: (View | string)[];
}
export type Child = View | string | false | null | undefined | Child[];
/** An event whose `currentTarget` is known. */
export type On<Target, Kind = Event> = Kind & { currentTarget: Target };
