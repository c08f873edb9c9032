"""Chains: descents that wind through the joint actions of all players outside the link.

Each joint action of those players is a *context*. In it, the observer and the hidden player play a small game,
a *room*. Play falls through one room, and then one of the other players moves it on to the next.
"""
