"""Blocking calls on a running graph."""

from seqwalker_ros import qos


def finished(client, future, timeout_s=120):
    assert client.spin_until(future.done, timeout_s)
    return future.result()


def call(client, kind, name, **fields):
    service = client.node.create_client(kind, name)
    assert service.wait_for_service(30)
    return finished(client, service.call_async(kind.Request(**fields)))


def latest(client, kind, topic):
    messages = []
    subscription = client.node.create_subscription(kind, topic, messages.append, qos.LATEST)
    assert client.spin_until(lambda: messages, 30)
    client.node.destroy_subscription(subscription)
    return messages[-1]
