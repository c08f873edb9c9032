"""Chains: descents that wind through the joint actions of all players whom the one observer can see.

Each of those joint actions is a *context*. In it, the observer and the hidden players play a small game, a
*room*. Play falls through one room, and then one of the other players moves it on to the next.
"""
