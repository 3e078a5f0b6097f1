// The types that the page's scripts name in their comments. The first are those of docs/dump.schema.json.

type Bits = [low: number, high: number];
type Field = { register: string; bits: Bits };
type Run = { bits: Bits; kind: "unknown" | "constant" | "copy" | "inverted" | "undefined"; value?: string; of?: Field };
type Cause = { bits: Bits; follows?: Field; reason?: string };
type Read = { register: string; demanded: Bits[]; predecessor?: number };
type Instruction = { id: number; text: string; source?: number; results: Result[]; reads: Read[] };
type Edge = { block: number; executable: boolean };
type Block = { number: number; name?: string; reached: boolean; successors: Edge[]; instructions: number[] };
type Source = { file: string; line: number; text?: string };
type Lanes = { bits: Bits; width: number };
type Changes = { blocks: Block[]; instructions: Instruction[] };
type Step = Changes & { pass: string; rewrites: Rewrite[] };
type FunctionRecord = Changes & { name: string; demangled?: string; sources: Source[]; steps: Step[] };

interface Result {
  register: string;
  variables?: string[];
  width: number;
  lanes?: Lanes[];
  known: string;
  cell: Run[];
  demanded: Bits[];
  causes: Cause[];
}

interface Rewrite {
  rule: string;
  reason: string;
  made: boolean;
  obstacle?: { kind: string; text: string };
  costs?: { before: number; after: number };
  instruction: number;
  block: number;
  before: string;
  defines: string[];
  uses: string[];
  after: string[];
  replacement?: string;
  frees: string[];
}

// What page.rs writes about the whole page.
type Reasons = Record<string, { phrase: string; restsOnInputs: boolean }>;
type Entry = { name: string; demangled?: string; size: number };
type Index = { title: string; reasons: Reasons; functions: Entry[] };

// Elements.
type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | (string | false)[]>;

// Places in a function and in the page.
type Bit = { register?: string; bit?: number };
type Cursor = Bit & { origin?: Bit; inst?: number; block?: number };
type Kind = "zero" | "one" | "unknown" | "copy" | "inverted" | "undefined";
type Definition = { block: Block; inst: Instruction; result: Result };
type Move = Record<string, string | number | false | undefined>;
type Linker = (changes: Move, text: string, attributes?: Attributes) => HTMLElement;

// What is on show.
interface Shown {
  number?: number;
  history?: FunctionHistory;
  step?: number;
  isBefore?: boolean;
  state?: State;
  view?: string;
  theme?: string;
  chosenTheme?: string;
}

// The listing. A row is a heading if it has exits, a part of an instruction if it has one, and else of a source line.
type Mark = "added" | "removed" | "declined" | false;
type Strip = { result?: Result; granule?: number; lanes?: Lanes; low?: number; end?: number };
type Line = { text?: string; known?: string; isFirst?: boolean };
type Row = Strip & Line & { block: Block; exits?: Edge[]; source?: Source; inst?: Instruction; mark?: Mark };

// The graph.
type Box = { rank: number; layer: number; above: Box[]; x?: number; y?: number };
type Lane = { side: number; top: number; bottom: number; x: number };
type Arrow = Edge & { number: number; from: Box; to: Box; lane?: Lane };
