package events

// NoticeAnnouncement names the notice that carries the operator's message to every player.
// Its data is {"text": "…"}. All names that begin with "$" are the server's own.
const NoticeAnnouncement = "$announcement"
