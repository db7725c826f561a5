# The Open and Save benchmarks in Godot 3. It writes result.json.
extends SceneTree

func peak_memory():
	var status = File.new()
	status.open("/proc/self/status", File.READ)
	var line = ""
	while not line.begins_with("VmHWM"):
		line = status.get_line()
	return int(line) / 1024.0

func _init():
	var started = OS.get_ticks_usec()
	var scene = load("res://big.tscn").instance()
	var opened = OS.get_ticks_usec()
	var memory = peak_memory()
	var packed = PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save("res://saved.tscn", packed)
	var saved = OS.get_ticks_usec()

	var sum = 0.0
	for patrol in scene.get_children():
		sum += patrol.position.x + patrol.position.y
	var result = File.new()
	result.open("res://result.json", File.WRITE)
	result.store_string(to_json({
		"open": (opened - started) / 1e6, "save": (saved - opened) / 1e6, "memory": memory, "sum": sum,
	}))
	result.close()
	OS.kill(OS.get_process_id()) # freeing the nodes is not part of either row
