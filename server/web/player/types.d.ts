// The shapes that only the exported page reads. This file is only for the type checker.

/** The game that an export holds. server/export/export.c writes it. */
interface PackedGame {
  start: Json;
  content: Json;
  edition: string;
  keys: Record<string, string[]>;
  hasUndo: boolean;
  licences: string;
  media: Record<string, {type: string; offset: number; length: number}>;
}

/** All that it takes to be at the same moment of a game again. */
interface Progress {
  start: Json;
  log: [frame: number, act: Json][];
  lastFrame: number;
  /** The frames in which the player chose something, for Undo. */
  choices: number[];
}
