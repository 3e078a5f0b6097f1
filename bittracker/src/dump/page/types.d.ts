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
type Changes = { blocks: Block[]; instructions: Instruction[] };
type Step = Changes & { pass: string; rewrites: Rewrite[] };
type FunctionRecord = Changes & { name: string; sources: Source[]; steps: Step[] };

interface Result {
  register: string;
  width: number;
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
  instruction: number;
  before: string;
  defines: string[];
  uses: string[];
  after: string[];
  replacement?: string;
  frees: string[];
}

// What page.rs writes about the whole page.
type Reasons = Record<string, { phrase: string; restsOnInputs: boolean }>;
type Index = { title: string; reasons: Reasons; functions: { name: string; size: number }[] };

// Elements.
type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | (string | false)[]>;

// Places in a function and in the page.
type Bit = { register?: string; bit?: number };
type Kind = "zero" | "one" | "unknown" | "copy" | "inverted" | "undefined";
type Definition = { block: Block; inst: Instruction; result: Result };
type Move = Record<string, string | number | false | undefined>;
type Linker = (changes: Move, text: string, attributes?: Attributes) => HTMLElement;

// The listing.
type Mark = "added" | "removed" | "declined" | false;
type Strip = { result?: Result; granule?: number; low?: number; end?: number };
type Row = Strip & { block: Block; source?: Source; inst?: Instruction; mark?: Mark; isFirst?: boolean };

// The graph.
type Box = { rank: number; layer: number; above: Box[]; x?: number; y?: number };
type Lane = { side: number; top: number; bottom: number; x: number };
type Arrow = Edge & { number: number; from: Box; to: Box; lane?: Lane };
