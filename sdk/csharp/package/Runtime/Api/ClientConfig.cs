#nullable enable
using System;
using System.Linq;

namespace SuperServer
{
    /// <summary>Where to play and as whom. It needs a name and a password, a guest's secret, or a token. A login reads it once.</summary>
    public sealed class ClientConfig
    {
        /// <summary>
        /// The login's "host", "host:port" or URL. Of several, separated by commas, one is picked at random.
        /// A ws:// URL has no TLS, so it is refused unless it names this computer.
        /// </summary>
        public string Server { get; set; } = "localhost";
        /// <summary>A PEM file of the authorities to trust. With neither this nor <see cref="CaPem"/>, the system's are trusted.</summary>
        public string? CaFile { get; set; }
        /// <summary>The text of such a file, for a game that carries it as an asset.</summary>
        public string? CaPem { get; set; }

        public string? Name { get; set; }
        public string? Password { get; set; }
        /// <summary>From <see cref="Client.Token"/>. It is used if there is no password or guest.</summary>
        public string? Token { get; set; }
        /// <summary>
        /// A secret from <see cref="Accounts.NewGuestSecret"/>. It is used if there is no password.
        /// With a name, the first login makes the account, if the server takes guests.
        /// </summary>
        public string? Guest { get; set; }
        /// <summary>The name of the character to play. The default is the one last played.</summary>
        public string? Character { get; set; }
        /// <summary>Creates the account if there is none.</summary>
        public bool Register { get; set; }

        /// <summary>How long other entities' actions are held back, so that they move smoothly: from zero to 5 s.</summary>
        public TimeSpan PlayoutDelay { get; set; } = TimeSpan.FromMilliseconds(200);
        /// <summary>
        /// Lengthens that delay, up to 1 s, while the server's updates come late, so that others do not pause on a lossy link.
        /// In a crowd, where the server sends the moves of distant entities less often, it also makes those glide. With a
        /// delay of zero it does nothing.
        /// </summary>
        public bool AdaptivePlayout { get; set; }
        /// <summary>
        /// Draws the player's own steps as late as other players see them, and only once the server has accepted them.
        /// Otherwise they are drawn at once, and undone if rejected.
        /// </summary>
        public bool HoldSteps { get; set; }
        /// <summary>How long logging in may take, and then entering: up to a day.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(30);

        internal bool Registers => Register && !string.IsNullOrEmpty(Password);

        /// <summary>Makes a request of the credentials and some more fields.</summary>
        internal Json Request(params (string, Json)[] fields)
        {
            (string, Json)[] credentials = !string.IsNullOrEmpty(Password) ? new (string, Json)[] { ("name", Name), ("password", Password) }
                : !string.IsNullOrEmpty(Guest) ? new (string, Json)[] { ("name", Name), ("guest", Guest) }
                : new (string, Json)[] { ("token", Token!.Trim()) };
            return Json.Object(credentials.Concat(fields).Append(("protocol", 1)).ToArray());
        }

        internal void Check()
        {
            Require(!string.IsNullOrEmpty(Password) ? !string.IsNullOrEmpty(Name) : !string.IsNullOrEmpty(Guest) || !string.IsNullOrWhiteSpace(Token), "give a name and a password, a guest's secret, or a token");
            Require(string.IsNullOrEmpty(CaFile) || string.IsNullOrEmpty(CaPem), "give CaFile or CaPem, not both");
            Require(PlayoutDelay >= TimeSpan.Zero && PlayoutDelay.TotalSeconds <= Limits.PlayoutDelay, "give a playout delay from 0 to 5 s");
            Require(Timeout > TimeSpan.Zero && Timeout.TotalDays <= 1, "give a timeout above 0 and of at most a day");
        }

        static void Require(bool holds, string advice)
        {
            if (!holds) throw new ClientException(ErrorKind.BadConfig, advice);
        }
    }
}
