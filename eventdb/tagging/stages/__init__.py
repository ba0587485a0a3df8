"""The stages that follow any model's mentions: arguments, factuality, time expressions and dates."""
