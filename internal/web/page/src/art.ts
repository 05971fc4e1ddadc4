// Fetches a map's art from /v1/maps.
import { contextOf, make } from "./dom.js";
import * as limits from "./limits.js";
import type { Bounds } from "./sdk.js";

interface MapJSON {
  tile_width: number;
  tile_height: number;
  isometric?: boolean;
  background?: string;
  layers: LayerJSON[];
  tilesets: TilesetJSON[];
}

interface LayerJSON {
  name: string;
  opacity: number;
  offset_x: number;
  offset_y: number;
  x: number;
  y: number;
  width: number;
  height: number;
  data: string;
}

interface TilesetJSON {
  first_gid: number;
  tile_width: number;
  tile_height: number;
  columns: number;
  margin: number;
  spacing: number;
  offset_x: number;
  offset_y: number;
  image?: string;
  transparent?: string;
  tiles?: TileJSON[];
}

export interface TileJSON {
  id: number;
  image?: string;
  x?: number;
  y?: number;
  width?: number;
  height?: number;
  animation?: { id: number; ms: number }[];
}

export type Picture = HTMLImageElement | HTMLCanvasElement;

export interface Layer extends Omit<LayerJSON, "data"> {
  readonly bounds: Bounds;
  /** Tiled's global ids with their flags, row by row. */
  readonly cells: Uint32Array;
}

export interface Tileset extends TilesetJSON {
  /** By the names in `image`. */
  readonly pictures: Map<string | undefined, Picture>;
}

export interface Art extends Omit<MapJSON, "layers" | "tilesets"> {
  readonly layers: Layer[];
  readonly tilesets: Tileset[];
}

export async function fetchArt(map: string): Promise<Art> {
  const response = await fetch(`v1/maps/${encodeURIComponent(map)}`, { signal: AbortSignal.timeout(limits.artTimeout) });
  const json = (await response.json()) as MapJSON & { message?: string };
  if (!response.ok) {
    throw new Error(json.message ?? response.statusText);
  }
  if (json.isometric) {
    throw new Error("It is isometric, and this page draws from above");
  }
  const [layers, tilesets] = await Promise.all([
    Promise.all(json.layers.map(unpack)),
    Promise.all(json.tilesets.map((tileset) => withPictures(tileset, response.url))),
  ]);
  return { ...json, layers, tilesets };
}

async function unpack({ data, ...layer }: LayerJSON): Promise<Layer> {
  const packed = new Blob([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))]);
  const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  return { ...layer, bounds: { minX: layer.x, minY: layer.y, width: layer.width, height: layer.height }, cells: new Uint32Array(bytes) };
}

async function withPictures(tileset: TilesetJSON, base: string): Promise<Tileset> {
  const names = new Set([tileset, ...(tileset.tiles ?? [])].flatMap(({ image }) => image ?? []));
  const load = async (name: string): Promise<[string, Picture]> => {
    const image = Object.assign(new Image(), { src: new URL(name, base).href });
    await image.decode();
    return [name, tileset.transparent ? without(tileset.transparent, image) : image];
  };
  return { ...tileset, pictures: new Map(await Promise.all([...names].map(load))) };
}

/** Makes one colour, given as #rrggbb, transparent. */
function without(colour: string, image: HTMLImageElement): Picture {
  const { width, height } = image;
  const context = contextOf(Object.assign(make("canvas"), { width, height }));
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, width, height);
  const [view, unwanted] = [new DataView(pixels.data.buffer), Number.parseInt(colour.slice(1, 7), 16)];
  for (let i = 0; i < view.byteLength; i += 4) {
    if (view.getUint32(i) >>> 8 === unwanted) {
      view.setUint32(i, 0);
    }
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}
