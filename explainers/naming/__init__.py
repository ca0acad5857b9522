"""Suggested names for concepts. `suggesting.with_suggested_names` is what an explainer calls.

`phrases` are the candidates, `model` embeds them and the patches, `scoring` compares the two, `giveaways` rules out
those that name a class, and `choosing` picks among the rest. `appearance` names by colour and texture where there is
no model. `suggestions` is what a study keeps of all this. It and `phrases` need no torch.
"""
