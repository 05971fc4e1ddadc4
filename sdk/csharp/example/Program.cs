using SuperServer;

var config = new ClientConfig { Server = args[0], CaFile = args[1], Name = "ana", Password = "correct horse", Register = true };
await using Client client = await Client.ConnectAsync(config);

Position start = client.Position;
client.WalkToward(start.X + 3, start.Y);
var world = new World();
do
{
    await Task.Delay(16);
    while (client.Poll() is Happening happening)
    {
        if (happening is Welcome welcome) Console.WriteLine($"welcome to {welcome.Zone}");
        if (happening is Talk talk) Console.WriteLine($"{talk.Name}: {talk.Text}");
    }
    client.GetWorld(world); // draw world.Self, world.Entities and world.Walls
}
while (client.Walking || world.Self.Position != client.Position);
Console.WriteLine($"walked {client.Position.DistanceTo(start):F0} tiles");
