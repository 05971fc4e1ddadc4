#nullable enable
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>One login's traffic. The client knows no more than this of its transport, so that datagrams can be another.</summary>
    interface ISession
    {
        Grant Grant { get; }
        /// <summary>In seconds, or 0 until it is measured.</summary>
        double RoundTrip { get; }
        /// <summary>The server itself said that the session is over.</summary>
        bool ClosedByServer { get; }

        /// <summary>Queues an event, unless too many bytes await the server. Like all but RunAsync, it never waits or calls the receiver.</summary>
        bool TrySend(Channel channel, uint reference, byte[] message);

        /// <summary>Says that an event has its verdict, which proves that the server has it.</summary>
        void Judged(uint reference);

        void Enter();

        /// <summary>Queues the logoff event behind all others.</summary>
        void Logoff(byte[] message);

        /// <summary>Adds this session's figures to those of earlier ones.</summary>
        ClientStats AddTo(ClientStats stats);

        /// <summary>Serves the session until it ends, which cancelling brings about at once.</summary>
        Task<Closed> RunAsync(IReceiver receiver, CancellationToken cancellation);
    }

    /// <summary>Takes what the server sends. It throws InvalidDataException at what is malformed.</summary>
    interface IReceiver
    {
        uint LastNotice { get; }

        void OnReply(Reader reply);

        void OnRecord(RecordKind kind, Reader record);
    }

    /// <summary>What a login gives.</summary>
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
        /// <summary>The login's number, which a return names.</summary>
        public double Login { get; }
        /// <summary>The seconds of silence that end the session.</summary>
        public double Timeout { get; }
    }
}
