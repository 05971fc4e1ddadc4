import type { Scenery } from "./scenery.js";

const colours = { floor: "#5f8f5a", otherFloor: "#659660", wall: "#8b899a", face: "#55546c", shadow: "#4d7850" };

/** A zone without art: a chequered floor, on which movement shows, and a block for each wall. */
export const plainScenery: Scenery = {
  drawGround(camera, { bounds, walls }) {
    const { context, unit } = camera;
    const paint = (colour: string, x: number, y: number, height: number): void => {
      context.fillStyle = colour;
      context.fillRect(camera.x(x), camera.y(y), unit, unit * height);
    };
    camera.eachTile(bounds, 0, (x, y) => {
      const wall = walls.at(x, y);
      const floor = (x + y) % 2 ? colours.floor : colours.otherFloor;
      paint(wall ? colours.wall : floor, x, y, 1);
      if (wall && !walls.at(x, y + 1)) {
        paint(colours.face, x, y + 0.625, 0.375);
      } else if (!wall && walls.at(x, y - 1)) {
        paint(colours.shadow, x, y, 0.25);
      }
    });
    return [];
  },
};
