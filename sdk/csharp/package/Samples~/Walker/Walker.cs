#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;
using UnityEngine;

namespace SuperServer.Samples
{
    /// <summary>Logs in, shows everyone as a capsule, and walks by the arrow keys. A tile is one unit, and the map's Y is Unity's -Z.</summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Design", "CA1001", Justification = "Unity calls OnDestroy, not Dispose.")]
    public sealed class Walker : MonoBehaviour
    {
        [SerializeField] string server = "localhost:9733";
        // The server's data/ca.pem, copied as ca.txt. A server with a public certificate needs none.
        [SerializeField] TextAsset? ca = default!;
        [SerializeField] string playerName = "ana";
        [SerializeField] string password = "correct horse";

        readonly CancellationTokenSource destroyed = new CancellationTokenSource();
        readonly Dictionary<uint, GameObject> figures = new Dictionary<uint, GameObject>();
        readonly World world = new World();
        Client? client;

        async void Start()
        {
            var config = new ClientConfig { Server = server, CaPem = ca != null ? ca.text : null, Name = playerName, Password = password, Register = true };
            try
            {
                client = await Client.ConnectAsync(config, destroyed.Token);
                if (destroyed.IsCancellationRequested) client.Dispose();
            }
            catch (ClientException e)
            {
                Debug.LogError(e.Message);
            }
            catch (OperationCanceledException)
            {
                // The scene was left during the login.
            }
        }

        void Update()
        {
            if (client == null) return;
            Steer(client);
            while (client.Poll() is Happening happening) Show(happening);
            client.GetWorld(world);
            Draw(world.Self);
            foreach (Entity other in world.Entities) Draw(other);
        }

        void OnDestroy()
        {
            destroyed.Cancel();
            client?.Dispose();
        }

        static void Steer(Client client)
        {
            float right = Input.GetAxisRaw("Horizontal"), up = Input.GetAxisRaw("Vertical");
            try
            {
                if (right == 0 && up == 0) client.Halt();
                else if (client.Stats.InWorld) client.WalkToward(client.Position.X + 3 * right, client.Position.Y - 3 * up);
            }
            catch (ClientException e)
            {
                Debug.Log(e.Message); // the session has ended this very moment
            }
        }

        void Show(Happening happening)
        {
            switch (happening)
            {
                case Welcome or Refresh:
                    foreach (GameObject figure in figures.Values) Destroy(figure);
                    figures.Clear();
                    break;
                case Leave leave:
                    if (figures.Remove(leave.Id, out GameObject gone)) Destroy(gone);
                    break;
                case Talk talk:
                    Debug.Log($"{talk.Name}: {talk.Text}");
                    break;
                case Closed closed:
                    Debug.Log(closed.IsFinal ? $"closed: {closed.Reason}" : "reconnecting");
                    break;
            }
        }

        void Draw(Entity entity)
        {
            if (!figures.TryGetValue(entity.Id, out GameObject figure)) figures[entity.Id] = figure = GameObject.CreatePrimitive(PrimitiveType.Capsule);
            Position at = entity.Position;
            figure.transform.SetPositionAndRotation(new Vector3((float)at.X, (float)at.Z + 1, (float)-at.Y), Quaternion.Euler(0, (float)at.Facing + 90, 0));
        }
    }
}
