#nullable enable

namespace SuperServer
{
    /// <summary>The result of a successful login.</summary>
    sealed class Grant
    {
        public Grant(Json answer)
        {
            double protocol = answer["protocol"].AsNumber();
            if (protocol != 0 && protocol != 1) throw Refusals.WrongProtocol($"version {answer["protocol"]}, not 1");
            (Session, Secret, Token) = (answer["session"].AsString(), answer["secret"].AsString(), answer["token"].AsString());
            (Login, Timeout) = (answer["login"].AsNumber(), answer["timeout_ms"].AsNumber() / 1000);
            Character = new Character(answer, "character");
            if (protocol == 0 || Session.Length == 0 || Secret.Length == 0 || Timeout <= 0) throw ClientException.Stranger("its reply is no login");
        }

        public string Session { get; }
        public string Secret { get; }
        public string Token { get; }
        public Character Character { get; }
        /// <summary>The login's number, which is sent as return_to when logging in again.</summary>
        public double Login { get; }
        /// <summary>The seconds of silence that end the session.</summary>
        public double Timeout { get; }
    }
}
