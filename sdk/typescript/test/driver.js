// The SDK's driver for the conformance suite. See sdk/conformance/README.md.
import { createInterface } from "node:readline";
import { changePassword, ClientError, connect, createCharacter, deleteAccount, deleteCharacter, listCharacters, login, newGuestSecret } from "superserver-client";

const clients = new Map();

function write(line) {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

/** Gives a happening or a world the suite's names. */
function renamed({ bounds, point, ...rest }) {
  return { position: point, ...rest, bounds: bounds && { ...bounds, min_x: bounds.minX, min_y: bounds.minY } };
}

function pointOf(position) {
  return { x: 0, y: 0, ...position };
}

function configOf(c) {
  return {
    server: c.servers,
    name: c.name,
    password: c.password,
    token: c.token,
    guest: c.guest,
    character: c.character,
    register: c.register,
    playoutDelay: c.delay_ms ?? 0,
    holdSteps: c.hold_steps,
    timeout: c.timeout_ms || undefined,
  };
}

async function begin(how, c) {
  clients.set(c.client, await how(configOf(c)));
}

async function list(c) {
  const { maxCharacters, characters, ...rest } = await listCharacters(configOf(c));
  return { ...rest, max_characters: maxCharacters, characters: characters.map((listed) => ({ ...listed, last_played_ms: listed.lastPlayed })) };
}

function stateOf(client) {
  const stats = client.stats();
  return {
    world: renamed(client.world()),
    newest: renamed(client.newest()),
    position: client.position(),
    walking: client.walking(),
    prompt: client.prompt(),
    server_time_ms: Math.round(client.serverTime() ?? 0),
    token: client.token,
    character: client.character,
    in_world: stats.inWorld,
    closed: client.error !== undefined,
    open_events: stats.openEvents,
    sessions: stats.sessions,
    login_error: stats.loginError?.kind,
  };
}

function perform(c) {
  const client = clients.get(c.client);
  const { name = "", spell = "", text = "", target = 0, prompt = 0, choice = 0, args } = c;
  const point = pointOf(c.position);
  const commands = {
    login: () => begin(login, c),
    connect: () => begin(connect, c),
    new_guest_secret: newGuestSecret,
    list_characters: () => list(c),
    create_character: () => createCharacter(configOf(c), text, args),
    delete_character: () => deleteCharacter(configOf(c), text),
    change_password: () => changePassword(configOf(c), text),
    delete_account: () => deleteAccount(configOf(c)),
    enter: () => client.enter(),
    state: () => stateOf(client),
    entity: () => client.entity(target),
    blocks: () => c.steps.map(([x1, y1, x2, y2]) => client.world().walls.blocks({ x: x1, y: y1 }, { x: x2, y: y2 })),
    walk_to: () => client.walkTo(point.x, point.y),
    walk_toward: () => client.walkToward(point.x, point.y),
    halt: () => client.halt(),
    step: () => client.step(point, c.stop),
    talk: () => client.talk(text),
    cast: () => (c.position ? client.castAt(spell, point) : client.cast(spell, target)),
    interact: () => client.interact(target),
    answer: () => client.answer(prompt, choice),
    send: () => client.send(name, args),
    send_unordered: () => client.send(name, args),
    send_only: () => client.sendOnly(name, args),
    logoff: () => client.logoff(),
    close: () => client.close(),
  };
  return commands[c.do]();
}

async function answer(line) {
  const command = Object.fromEntries(Object.entries(JSON.parse(line)).filter(([, value]) => value !== null));
  try {
    write({ id: command.id, result: await perform(command) });
  } catch (error) {
    write({ id: command.id, error: error instanceof ClientError && error.kind !== "bad_config" ? error.kind : "other", message: error.message });
  }
}

setInterval(() => {
  for (const [name, client] of clients) {
    for (let h = client.poll(); h; h = client.poll()) {
      write({ client: name, happening: renamed(h) });
    }
  }
}, 10);

createInterface({ input: process.stdin })
  .on("line", (line) => void answer(line))
  .on("close", () => process.exit());
