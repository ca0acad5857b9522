"""From a device, a clip, a picture or a folder to the sights that a sketch receives. It knows nothing of networks.

```text
source --> frames --> framing --> presence --> Observation --> Observer --> Sight --> the sketch's `receive`
                                                               (the sketch's reader)
```

`footage` runs that at fixed times for an export, and `live` runs it in threads beside the drawing.
"""
