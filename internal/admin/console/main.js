// The console is a set of views. Each is a module that finds its part of index.html, keeps
// it current with poll.js or status.js, and changes the world through actions.js.
import "./announce.js";
import "./charts.js";
import "./desk_changes.js";
import "./desk_character.js";
import "./desk_find.js";
import "./desk_jobs.js";
import "./desk_values.js";
import "./errors.js";
import "./header.js";
import "./jobs.js";
import "./players.js";
import "./reload.js";
import "./session.js";
import "./zones.js";
