zone.state.required = (zone.state.required or 0) + 1
return { name = "counter" }
