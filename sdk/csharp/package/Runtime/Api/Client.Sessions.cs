#nullable enable
using System;
using System.Linq;
using System.Threading.Tasks;

namespace SuperServer
{
    // One session after another, and what the server sends in each.
    public sealed partial class Client : IReceiver
    {
        uint IReceiver.LastNotice
        {
            get { lock (sync) return mirror.LastNotice; }
        }

        // The one-way latency.
        double Trip => (session?.RoundTrip ?? stats.RoundTrip.TotalSeconds) / 2;

        async Task RunAsync(WebSocketSession current)
        {
            var absence = new Absence();
            Closed closed;
            try
            {
                while (true)
                {
                    double began = Waiting.Now;
                    if (End(await current.RunAsync(this, life.Token).ConfigureAwait(false))) return;
                    absence.AfterSession(Waiting.Now - began);
                    current = await ReturnAsync(current.Grant, absence).ConfigureAwait(false);
                    Begin(current);
                }
            }
            catch (Exception e)
            {
                // Whatever stops the client, even a fault of the runtime's, the game must hear of it.
                closed = e is OperationCanceledException ? Refusals.Logoff : (e as ClientException)?.Ending ?? Refusals.ProtocolError($"{e.GetType().Name}: {e.Message}");
            }
            End(closed);
        }

        // Logs in by token until that works, or throws the refusal that says it never will.
        async Task<WebSocketSession> ReturnAsync(Grant last, Absence absence)
        {
            for (double wait = absence.Pause(0, 0); ;)
            {
                await Task.Delay(Waiting.Milliseconds(wait), life.Token).ConfigureAwait(false);
                double began = Waiting.Now;
                try
                {
                    return await gate.ReturnAsync(last, absence.Hurried, life.Token).ConfigureAwait(false);
                }
                catch (ClientException e) when (e.Ending == null)
                {
                    wait = absence.Pause(Waiting.Now - began, e.RetryAfter);
                    lock (sync) stats.LoginError = e;
                }
            }
        }

        void Begin(WebSocketSession next)
        {
            lock (sync)
            {
                (session, token, character, stats.LoginError) = (next, next.Grant.Token, next.Grant.Character, null);
                stats.Sessions++;
                if (leaving) next.Logoff(Event.Logoff().Encode(0, 0));
                else if (entering) next.Enter();
            }
        }

        // Tells the game that a session, or the wait for one, is over. It returns whether that is final.
        bool End(Closed closed)
        {
            lock (sync)
            {
                if (session != null) (stats, logoffUnconfirmed) = (session.AddTo(stats), !session.ClosedByServer);
                session = null;
                double now = Waiting.Now;
                mirror.EndSession(now);
                foreach (uint reference in open.Keys.OrderBy(key => key).ToList())
                {
                    Judge(now, new Judgement { Ref = reference, Reason = Verdict.Unknown, Detail = "the session ended first: the event may or may not have run" });
                }
                if (leaving && !closed.IsFinal) closed = Refusals.Logoff;
                mirror.Playout.Tell(now, closed);
                if (closed.IsFinal) ending = closed;
                changed.Raise();
                stepDue.Raise();
                return closed.IsFinal;
            }
        }

        void IReceiver.OnRecord(RecordKind kind, Reader record)
        {
            lock (sync)
            {
                mirror.Read(Waiting.Now, kind, record);
                changed.Raise();
                if (kind == RecordKind.SnapshotEnd) stepDue.Raise();
            }
        }

        void IReceiver.OnReply(Reader reply)
        {
            lock (sync)
            {
                switch ((ReplyKind)reply.Byte())
                {
                    case ReplyKind.Verdict: Judge(Waiting.Now, Judgement.Read(reply)); break;
                    case ReplyKind.Placement: mirror.OnPlacement(Waiting.Now, Placement.Read(reply)); break;
                    case ReplyKind.Pace: mirror.OnPace(Waiting.Now, reply.UInt(), reply.Length()); break;
                }
                changed.Raise();
                if (mirror.Avatar.Walk != null) stepDue.Raise();
            }
        }
    }
}
