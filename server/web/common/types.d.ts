// The shape of a draw list. This file is only for the type checker.

type Pair = [number, number];
type Box = [x: number, y: number, width: number, height: number];
type Matrix = [number, number, number, number, number, number];
type Json = Record<string, any>;

interface ItemBase {
  entity?: number;
  transform: Matrix;
  box: Box;
  overlay?: boolean;
  anchor?: Pair;
  choice?: number;
}

interface ShapeItem extends ItemBase {
  kind: 'box' | 'ellipse' | 'polyline' | 'polygon';
  radius?: number;
  points?: Pair[];
  fill?: string;
  stroke?: string;
  width?: number;
  dashed?: boolean;
}

interface TextItem extends ItemBase {
  kind: 'text';
  text: string;
  size: number;
  color?: string;
  outline?: string;
  across?: 'start' | 'end';
  down?: 'start' | 'end';
  bold?: boolean;
  font?: string;
  /** The width and height to fit in, in place of the box's. */
  room?: Pair;
}

interface PictureItem extends ItemBase {
  kind: 'picture';
  image: string;
  transparent?: string;
  crop?: Box;
  sheet?: [columns: number, rows: number, frame: number];
  flips?: number;
  tint?: string;
  fit?: 'inside' | 'cover';
  flash?: string;
  smooth?: boolean;
  /** Others are laid edge to edge with it. */
  tile?: boolean;
}

interface TileSheet {
  first: number;
  image?: string;
  transparent?: string;
  color?: string;
  tile: Pair;
  margin?: number;
  spacing?: number;
  columns?: number;
  size: Pair;
  offset: Pair;
}

interface TilesItem extends ItemBase {
  kind: 'tiles';
  columns: number;
  cells: number[];
  sheets: TileSheet[];
  tint?: string;
  fromRight?: boolean;
  fromBottom?: boolean;
}

type Item = ShapeItem | TextItem | PictureItem | TilesItem;

/** It falls on the first `litItems` items. A light's transform is from the unit circle to the world. */
interface Lighting {
  ambient: string;
  litItems: number;
  lights: {transform: Matrix; color: string}[];
}

interface DrawnEntity {
  id: number;
  name: string;
  parent?: number;
  parentTransform?: Matrix;
  position: Pair;
  box: Box;
  drawn?: boolean;
  clickable?: boolean;
}

interface ViewMusic {
  sound: string;
  /** Null where the file is missing. */
  hash: string | null;
  volume: number;
  fade: number;
}

interface View {
  scene: string;
  revision?: number;
  /** In a scene: ids from this one on are made by the game as it starts. */
  firstSpawned?: number;
  followsPointer?: boolean;
  run?: string;
  frame?: number;
  lastFrame?: number;
  /** Where the run is, in a view of another frame. */
  presentFrame?: number;
  /** A dialogue is showing. */
  dialog?: boolean;
  /** The height about which top and bottom have changed places. Acts take the scene's own positions. */
  flippedAbout?: number;
  fps?: number;
  playing?: boolean;
  width: number;
  height: number;
  area: Box;
  stretch: number;
  background?: string;
  fade?: string;
  lighting?: Lighting;
  /** Something is pinned to the picture, so the pointer's acts must say what that showed. */
  pins?: boolean;
  leftOut?: number;
  music?: ViewMusic;
  items: Item[];
  entities: DrawnEntity[];
  pictures: Record<string, string | null>;
  fonts?: Record<string, string | null>;
}

/** What a game takes from a player, as a run's `controls` resource has it. */
interface GameControls {
  controls: {action: string; isShortcut?: boolean}[];
  held: string[];
  scene?: string;
  team?: string;
  canAct?: boolean;
}
