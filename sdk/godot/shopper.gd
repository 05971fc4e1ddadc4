# Logs in to the sample world, walks to Brom, buys a sword and logs off. For Godot 3:
#
#   godot3-server --path sdk/godot -s shopper.gd --url=wss://localhost:9733/v1/play --ca=$PWD/data/ca.pem
#
# In a game, extend Node: connect in _ready, and call socket.poll() in _process.
extends SceneTree

const STEP_SECONDS := 0.1

var options := {"url": "wss://localhost:9733/v1/play", "ca": "", "name": "godot", "password": "correct horse"}
var socket := WebSocketClient.new()
var position := Vector2.ZERO
var speed := 0.0
var goal := Vector2.ZERO
var walking := false
var since_step := 0.0
var bought := false

func _initialize() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--") and "=" in argument:
			var pair: PoolStringArray = argument.trim_prefix("--").split("=", true, 1)
			options[pair[0]] = pair[1]
	if options.ca != "": # a development CA; a public certificate needs none
		var ca := X509Certificate.new()
		check(ca.load(options.ca), "read " + options.ca)
		socket.trusted_ssl_certificate = ca
	check(socket.connect("connection_established", self, "on_open"), "listen")
	check(socket.connect("data_received", self, "on_line"), "listen")
	check(socket.connect("connection_closed", self, "on_closed"), "listen")
	check(socket.connect("connection_error", self, "check", [FAILED, "connect to " + options.url]), "listen")
	check(socket.connect_to_url(options.url, ["superserver.1.json"]), "connect to " + options.url)

func _idle(delta: float) -> bool:
	socket.poll() # this also answers the server's pings, so call it even while the game is paused
	since_step += delta
	if walking and since_step >= STEP_SECONDS:
		since_step = 0.0
		step()
	return false

func step() -> void:
	position = position.move_toward(goal, speed * STEP_SECONDS)
	walking = position != goal
	send({"event": "walk", "x": position.x, "y": position.y, "stop": not walking})
	if not walking:
		send({"event": "buy", "args": {"item": "sword"}})

func on_open(_protocol: String) -> void:
	socket.get_peer(1).set_write_mode(WebSocketPeer.WRITE_MODE_TEXT)
	send({"name": options.name, "password": options.password, "register": true})

# Take each line as its signal comes. Left until later, a crowd's lines would overflow Godot's buffer.
func on_line() -> void:
	var line: Dictionary = parse_json(socket.get_peer(1).get_packet().get_string_from_utf8())
	match line.type:
		"welcome":
			position = Vector2(line.x, line.y)
			speed = line.speed
			print("%s is in %s at %s" % [line.name, line.zone, position])
		"enter":
			if line.name == "Brom" and goal == Vector2.ZERO:
				goal = Vector2(line.x, line.y + 1)
				walking = true
		"verdict":
			on_verdict(line)
		"error":
			printerr(line.message)
		"closed":
			print("the session ended: " + line.reason)

func on_verdict(verdict: Dictionary) -> void:
	if not verdict.ok:
		printerr("%s was rejected: %s %s" % [verdict.event, verdict.reason, verdict.get("detail", "")])
	if verdict.event == "walk" and not verdict.ok:
		position = Vector2(verdict.x, verdict.y) # the server is the authority
		goal = position # a game would find a way round, from the lines of type "walls"
	elif verdict.event == "buy":
		bought = verdict.ok
		if bought:
			print("bought a sword at %s, and has %d gold left" % [position, verdict.reply.gold])
		send({"event": "logoff"})

func on_closed(_clean: bool) -> void:
	quit(0 if bought else 1)

func send(line: Dictionary) -> void:
	check(socket.get_peer(1).put_packet(to_json(line).to_utf8()), "send")

func check(error: int, doing: String) -> void:
	if error != OK:
		printerr("cannot %s (error %d)" % [doing, error])
		quit(1)
