using System;
using System.Collections.Generic;
using System.Numerics;
using Fireteam;

/// <summary>An agent or a raider.</summary>
sealed class Unit
{
    public Vector2 At;
    /// <summary>An agent with none is down, and a raider with none is gone.</summary>
    public float Health;
    public bool Carrying;
    /// <summary>The tick at which an agent that is down returns.</summary>
    public int BackAt;
    public Decision Order;

    public float DistanceTo(Vector2 point) => Vector2.Distance(At, point);
}

/// <summary>
/// Three agents carry crystals home from a mine, while waves of raiders come to steal them. To add
/// a word, put it in game.toml and in Language, and then give it a meaning in Think or Act.
/// </summary>
sealed class Harvest
{
    public const int TicksPerSecond = 10, Ticks = 30 * TicksPerSecond;

    public static readonly Language Language = new Language(
        actions: new[] { "mine", "attack(target)", "guard", "flee" },
        choices: new[] { "target(nearest, leading)" },
        conditions: new[] { "carrying", "raid", "closest_to_base" },
        numbers: new[] { "health", "raiders", "raider_distance", "base_distance" },
        teamSize: 3);

    public static readonly Vector2 Base = new Vector2(140, 180), Mine = new Vector2(400, 180);
    static readonly Vector2 Field = new Vector2(640, 360);

    // Distances are in pixels, and rates are for each second.
    const float AgentSpeed = 110, AgentRange = 90, AgentDamage = 40, Healing = 30;
    const float RaiderSpeed = 60, RaiderRange = 70, RaiderDamage = 25, RaiderHealth = 50;
    const float Reach = 30, Far = 1000, Seconds = 1f / TicksPerSecond;
    const int TicksPerDecision = 3, TicksDown = 6 * TicksPerSecond;

    public readonly List<Unit> Agents = new List<Unit> { new Unit(), new Unit(), new Unit() };
    public readonly List<Unit> Raiders = new List<Unit>();
    public int Tick, Delivered, Stolen, Downed;

    readonly Team team;
    readonly Random random;
    int nextWave;

    public Harvest(Team team, int seed)
    {
        this.team = team;
        // System.Random gives nearby seeds related numbers, so the seed is scrambled first.
        random = new Random((int)((ulong)seed * (ulong)(seed + 1L) * 0x9E3779B97F4A7C15 >> 33));
        nextWave = random.Next(3 * TicksPerSecond);
    }

    public int Score => Delivered - Stolen;

    public void Step()
    {
        if (Tick == nextWave) SendWave();
        for (int index = 0; index < Agents.Count; index++)
        {
            bool arrives = Agents[index].Health <= 0 && Tick == Agents[index].BackAt;
            Vector2 start = Base + new Vector2(0, 24 * (index - 1));
            if (arrives) Agents[index] = new Unit { At = start, Health = 100 };
            if (Agents[index].Health <= 0)
            {
                team.Remove(index + 1); // Its allies no longer count on it.
                continue;
            }
            if (arrives || Tick % TicksPerDecision == 0) Think(index);
            Act(Agents[index]);
            Raiders.RemoveAll(raider => raider.Health <= 0);
        }
        Raiders.ForEach(Raid);
        Raiders.RemoveAll(raider => raider.Health <= 0);
        Tick++;
    }

    void SendWave()
    {
        var from = new Vector2(random.Next(200, 600), Field.Y * random.Next(2));
        for (int left = random.Next(1, 5); left > 0; left--)
            Raiders.Add(new Unit { At = from + new Vector2(24 * left, 0), Health = RaiderHealth });
        nextWave = Tick + random.Next(5 * TicksPerSecond, 10 * TicksPerSecond);
    }

    /// <summary>Reads an agent's sensors, and asks its tree for an order.</summary>
    void Think(int index)
    {
        Unit agent = Agents[index], raider = Nearest(Raiders, agent.At);
        // These follow the order of Language: the conditions, and then the numbers.
        double[] sensors =
        {
            agent.Carrying ? 1 : 0,
            raider != null ? 1 : 0,
            agent == Nearest(Agents, Base) ? 1 : 0,
            agent.Health,
            Raiders.Count,
            raider?.DistanceTo(agent.At) ?? Far,
            agent.DistanceTo(Base),
        };
        team.SetTime((double)Tick / TicksPerSecond);
        agent.Order = team.Decide(index + 1, sensors); // Agents count from 1.
    }

    /// <summary>Carries out an agent's order for one tick.</summary>
    void Act(Unit agent)
    {
        Unit raider = Nearest(Raiders, agent.At);
        bool home = agent.DistanceTo(Base) < Reach;
        switch (agent.Order.Action)
        {
            case "mine":
                Walk(agent, agent.Carrying ? Base : Mine, AgentSpeed);
                if (agent.DistanceTo(Mine) < Reach) agent.Carrying = true;
                break;
            case "attack" when raider != null:
                if (agent.Order.Choice() == "leading") raider = Nearest(Raiders, Base);
                if (!Shoot(agent, raider, AgentRange, AgentDamage))
                    Walk(agent, raider.At, AgentSpeed);
                break;
            case "guard":
                if (!Shoot(agent, raider, AgentRange, AgentDamage) && !home)
                    Walk(agent, Base, AgentSpeed);
                break;
            case "flee" when raider != null:
                Walk(agent, raider.At, -AgentSpeed);
                break;
        }
        if (!home) return;
        agent.Health = Math.Min(agent.Health + Healing * Seconds, 100);
        if (agent.Carrying) Delivered++;
        agent.Carrying = false;
    }

    /// <summary>A raider makes for the base, and shoots at agents on its way.</summary>
    void Raid(Unit raider)
    {
        Unit agent = Nearest(Agents, raider.At);
        if (Shoot(raider, agent, RaiderRange, RaiderDamage) && agent.Health <= 0)
        {
            agent.BackAt = Tick + TicksDown;
            Downed++;
        }
        Walk(raider, Base, RaiderSpeed);
        if (raider.DistanceTo(Base) >= Reach) return;
        raider.Health = 0;
        Stolen++;
    }

    /// <summary>Moves a unit toward a point, or away from it if the speed is negative.</summary>
    static void Walk(Unit unit, Vector2 to, float speed)
    {
        Vector2 step = (to - unit.At) * speed * Seconds / Math.Max(unit.DistanceTo(to), 1);
        unit.At = Vector2.Clamp(unit.At + step, Vector2.Zero, Field);
    }

    /// <summary>Hurts the target and gives true, if there is one in range.</summary>
    static bool Shoot(Unit unit, Unit target, float range, float damage)
    {
        if (target == null || unit.DistanceTo(target.At) > range) return false;
        target.Health -= damage * Seconds;
        return true;
    }

    /// <summary>The living unit that is nearest to a point, or null.</summary>
    static Unit Nearest(List<Unit> units, Vector2 to)
    {
        Unit best = null;
        foreach (Unit unit in units)
            if (unit.Health > 0 && (best == null || unit.DistanceTo(to) < best.DistanceTo(to)))
                best = unit;
        return best;
    }
}
