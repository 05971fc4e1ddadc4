import { connect, distance } from "superserver-client";

const client = await connect({ server: "localhost:9733", name: "ana", password: "correct horse", register: true });
const start = client.position();
client.walkToward(start.x + 3, start.y);

const loop = setInterval(() => {
  for (let h = client.poll(); h; h = client.poll()) {
    if (h.type === "welcome") {
      console.log(`welcome to ${h.zone}`);
    } else if (h.type === "talk") {
      console.log(`${h.name}: ${h.text}`);
    }
  }
  const world = client.world(); // draw world.self, world.entities and world.walls
  if (!client.walking() && distance(world.self.position, client.position()) === 0) {
    console.log(`walked ${distance(world.self.position, start).toFixed(0)} tiles`);
    clearInterval(loop);
    void client.close();
  }
}, 16);
