const colours = { gap: "#2b2a33", bar: "#b9b4a6", floor: "#8c8371" };
export function drawAlteredTiles(camera, { bounds, walls }) {
    const { context, unit } = camera;
    camera.eachTile(bounds, 0, (x, y) => {
        if (!walls.altered(x, y)) {
            return;
        }
        const [left, top, barred] = [camera.x(x), camera.y(y), walls.at(x, y)];
        context.fillStyle = barred ? colours.gap : colours.floor;
        context.fillRect(left, top, unit, unit);
        if (barred) {
            context.fillStyle = colours.bar;
            for (const eighths of [1, 5]) {
                context.fillRect(left + (unit * eighths) / 8, top, unit / 4, unit);
                context.fillRect(left, top + (unit * (eighths + 0.5)) / 8, unit, unit / 8);
            }
        }
    });
}
