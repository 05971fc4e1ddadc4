package events

// NoticeAnnouncement names the notice that is the operator's word to every player.
// Its data is {"text": "…"}. All names that begin with "$" are the server's own.
const NoticeAnnouncement = "$announcement"
