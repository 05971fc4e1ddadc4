#nullable enable

namespace SuperServer
{
    /// <summary>Every size and wait. Times are in seconds.</summary>
    static class Limits
    {
        // The protocol's.
        public const int Coordinate = 1_000_000, MapSide = 4096, Name = 64, Talk = 2000, Arguments = 30_000, Message = 40 << 10;

        /// <summary>Happenings that wait for the game, and as many that wait for their time. That is 8 s of 200 walkers.</summary>
        public const int Queued = 16_384, QueuedText = 16 << 20;
        /// <summary>Events without a verdict, and the bytes of those that the server has yet to receive.</summary>
        public const int OpenEvents = 1024, Backlog = 256 << 10;
        public const int Entities = 100_000;
        /// <summary>Deeper than the server's values go, and shallow enough for a small stack.</summary>
        public const int JsonDepth = 128;
        public const int HttpHead = 16 << 10, ChunkHead = 256, ErrorDetail = 400;
        /// <summary>The longest answer is a list of 100 characters with their summaries, escaped.</summary>
        public const int HttpBody = 4 << 20;
        /// <summary>Thousands of years off, but short of where DateTimeOffset ends.</summary>
        public const ulong UnixMilliseconds = 1UL << 47;

        public const double PlayoutDelay = 5;
        /// <summary>An adaptive delay rises to a tick's lateness plus DelayMargin (one step and one tick), up to AdaptedDelay.</summary>
        public const double DelayMargin = 0.15, AdaptedDelay = 1;
        /// <summary>The delay then shrinks by 1 ms for every this many ms that pass.</summary>
        public const double DelayDecay = 100;
        /// <summary>The pace of a walk. The default playout delay spans two steps.</summary>
        public const double StepInterval = 0.1;
        /// <summary>This many unconfirmed steps pause a walk. They may all arrive at once, and a walker banks only 1.5 s of speed.</summary>
        public const int StepsAhead = 12;
        /// <summary>The longest that one move takes to play, and how late it can be and still be played.</summary>
        public const double MoveTime = 0.3, Lag = 1;
        /// <summary>How much faster than its speed a late entity is played.</summary>
        public const double CatchUp = 1.5;
        /// <summary>The length of the clock's sampling window. A sample counts for one to two windows.</summary>
        public const double ClockWindow = 10;

        /// <summary>One try at a login, with its wait for a password hash.</summary>
        public const double Request = 15;
        /// <summary>
        /// With several servers, each has Greeting to connect. In a hurried try it then has TokenAnswer or PasswordAnswer to reply.
        /// </summary>
        public const double Greeting = 2, TokenAnswer = 3, PasswordAnswer = 6;
        /// <summary>The head start that each of a host's addresses has on the next.</summary>
        public const double HeadStart = 0.25;
        public const double RetryAfter = 3600;
        /// <summary>Logoff outlasts the server's own wait for open verdicts.</summary>
        public const double Logoff = 8, Dispose = 2;

        /// <summary>The server speaks every second, so a connection this silent is dead.</summary>
        public const double Silence = 4;
        public const double AckInterval = 0.5;
        public const double ResumeTry = 3, FirstResumeWait = 0.05, LastResumeWait = 1;
        public const double FirstLoginWait = 0.5, LastLoginWait = 8;
        /// <summary>For the first Hurry of an absence, no pause between logins is over HurriedLoginWait.</summary>
        public const double Hurry = 20, HurriedLoginWait = 2;
    }
}
