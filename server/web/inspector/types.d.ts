// The shapes of the replies that only the inspector reads. This file is only for the type checker.

/** What the inspector has open, in the form that tools take. */
type Target = {scene: string; run?: undefined} | {run: string; scene?: undefined};

interface Project {
  scenes: {name: string; revision: number; unsaved: boolean}[];
  runs: {run: string; scene: string; frame: number; playing: boolean}[];
  templates: string[];
  presets: string[];
  startScene?: string;
}

interface Property {
  key: string;
  kind: string;
  description: string;
  default?: unknown;
  group?: string;
  names?: string;
  values?: string[];
  choices?: string[];
  list?: boolean;
  min?: number;
  max?: number;
  editor?: string;
  holes?: string[];
  of?: string;
  applies?: {key: string; is?: unknown[]};
}

interface Action {
  name: string;
  description: string;
  takes?: Property;
}

interface Description {
  type: string;
  summary: string;
  properties: Property[];
  actions: Action[];
  outputs: {name: string}[];
}

interface Editor {
  element: HTMLElement;
  /** `siblings` are all the values of its component. */
  show(value: any, siblings: Json): void;
}

interface TreeNode {
  id: number;
  name: string;
  components?: string[];
  childCount?: number;
  active?: boolean;
  visible?: boolean;
}

interface GameEvent {
  frame: number;
  type: string;
  name: string;
  entity?: {id: number; name: string};
  data?: unknown;
  reason?: string;
  message?: string;
}
