// What html_page.cpp writes. docs/traces.md describes a trace's keys.

/** The block #run. */
interface RunData {
  verdict: string;
  failed: boolean;
  project: string;
  utc: string;
  id: string;
  engine: string;
  ms: number;
  warnings: string;
  filtered: number;
  notRun: number;
  seed: string;
  filters: string;
  shard: string;
  command: string;
  problems: { title: string; detail: string }[];
  /** Files and players, which rows name by their place here. */
  words: string[];
}

type Status = "pass" | "fail" | "error" | "skip";

interface Particulars {
  message?: string;
  stack?: string;
  details?: string;
  /** The reason, if it failed in quarantine. */
  quarantine?: string;
  output?: string;
  cause?: string;
  scene?: string;
  frames?: number;
  /** The flags that run it again, unless they are --test and its key. */
  rerun?: string;
  replaced?: true;
  flaky?: true;
  xfail?: true;
  screenshots?: ScreenshotData[];
}

/** The name is empty for the failing frame. The PNG file is in #screenshot-N, in base 64, if there was room. */
type ScreenshotData = [name: string, frame: number, block: number];

/** The blocks .rows list these, in the artifact's order. A trace is in #trace-N, if there was room. */
type Row =
  | [kind: Status, file: number, name: string, player: number, ms: number, at: number, more: Particulars]
  | [kind: "warning", file: number, name: string, message: string]
  | [kind: "trace", file: number, name: string, block: number];

/** Each block .source. */
interface SourceData {
  path: string;
  text?: string;
  problem?: string;
}

/** A number that is not finite is null, which the types leave out: see isDrawable. */
interface Pose {
  position: number[];
  rotation?: number[];
  scale?: number[];
  velocity?: number[];
  size?: number[];
  body?: "static" | "kinematic" | "dynamic";
  shape?: "box" | "sphere" | "capsule";
  sensor?: true;
  active?: false;
}

interface Contact {
  a: string;
  b: string;
  begins: boolean;
}

interface Widget {
  kind: string;
  rect: [x: number, y: number, width: number, height: number];
  z?: number;
  text?: string;
  state?: string[];
  obstacle?: string;
}

interface Frame {
  frame: number;
  whole?: true;
  at?: string;
  input?: string[];
  actions?: string[];
  objects?: Record<string, Pose | null>;
  values?: Record<string, string | null>;
  contacts?: Contact[];
  events?: string[];
  printed?: string;
  fields?: Record<string, string | null>;
  widgets?: Record<string, Widget | null>;
  scene?: string;
  window?: Point;
  overlaps?: string[];
}

interface TraceData {
  length: number;
  partial?: true;
  matched?: boolean;
  differsAt?: number;
  note?: string;
  firstInput?: { frame: number; input?: string[] }[];
  frames: Frame[];
}

// What the page makes of it.

interface Try {
  test: Test;
  status: Status;
  player: string;
  ms: number;
  at: number;
  more: Particulars;
  trace: number;
}

/** "unfinished" has only tries that were to be followed by another. */
type Outcome = Status | "flaky" | "xfail" | "quarantined" | "unfinished";

interface Test {
  file: string;
  name: string;
  outcome: Outcome;
  tries: Try[];
  warnings?: string[];
  /** What a search looks through, once there has been one. */
  searched?: string;
}

interface Run extends RunData {
  /** Failures first. */
  tests: Test[];
  /** In the artifact's order. */
  tries: Try[];
  /** Only `explore` has these two. */
  maps: LevelMap[];
  coverage: { file: string; lines: [line: number, hits: number][] }[];
}

/** Where a search has been in one scene. */
interface LevelMap {
  scene: string;
  objects: Record<string, Pose>;
  unreached: string[];
  cellSize: number;
  visits: [x: number, y: number, z: number, count: number][];
}

/** One thing through a trace: from each of `indexes` into the frames it had that state, or was gone. */
interface Track<State> {
  indexes: number[];
  states: (State | null)[];
}

interface Film extends TraceData {
  objects: Map<string, Track<Pose>>;
  values: Map<string, Track<string>>;
  fields: Map<string, Track<string>>;
  widgets: Map<string, Track<Widget>>;
  scenes: Track<string>;
  windows: Track<Point>;
  /** The objects that go somewhere, farthest first. */
  movers: string[];
  /** The engine recorded no bodies, so only movement tells one kind of object from another. */
  bare: boolean;
  /** How far things travel along x, y and z. */
  travel: number[];
}

type Point = [number, number];

interface Bounds {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** Two of the world's axes. `down` is the sign that turns the second into the screen's. */
interface Plane {
  name: string;
  across: number;
  along: number;
  down: number;
}

interface Camera {
  centre: Point;
  /** Pixels to a unit of the world. */
  scale: number;
}

/** What the parts of a viewer all show. */
interface Shot {
  film: Film;
  index: number;
  plane: Plane;
  /** An object's id, if one is chosen. */
  object?: string;
  plot?: { name: string; track: Track<string> };
  hidesGui?: boolean;
}

interface Surface {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  colour(name: string): string;
}

/** Something that fills the main pane. */
interface View {
  node: HTMLElement;
  /** Draws its canvases again, after a change of size or theme. */
  paint?(): void;
  keys?: Record<string, () => void>;
  close?(): void;
}
